//! The cmdlets in PowerShell processes of their own.
