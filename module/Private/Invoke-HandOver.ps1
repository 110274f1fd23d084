# Runs an expression that Rust does not evaluate itself. The expression can see this scope, so the
# names here have a space in them, which no published variable has.
param([string] ${runner code}, [hashtable] ${runner locals})

# Otherwise an error inside $( ) would only leave a gap in the text.
$ErrorActionPreference = 'Stop'

foreach (${runner local} in ${runner locals}.GetEnumerator()) {
    $ExecutionContext.SessionState.PSVariable.Set(${runner local}.Key, ${runner local}.Value)
}

# A configuration means the same on every machine.
${runner culture} = [cultureinfo]::CurrentCulture
try {
    [cultureinfo]::CurrentCulture = [cultureinfo]::InvariantCulture
    & ([scriptblock]::Create(${runner code}))
}
finally {
    [cultureinfo]::CurrentCulture = ${runner culture}
}
