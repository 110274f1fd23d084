# Runs a caller's script block under the preferences that an action file gets. The shim binds this
# to the block's own session state, so that the block inherits them and still sees the caller's variables.
$private:call, $private:block, $private:positional, $private:named = $args
$call.PrepareScope($ExecutionContext.SessionState)
& $block @positional @named
