# Lists the variables of the module's own scope, which is what $script: means in a configuration.
(Get-Variable -Scope Script).Name
