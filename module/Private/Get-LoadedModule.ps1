# The path of each module that this session has loaded, into any scope.
(Get-Module -All).Path
