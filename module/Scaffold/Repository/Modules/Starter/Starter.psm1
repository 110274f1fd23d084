# One key of a JSON file, whose other keys are left alone. A relative path starts at the current location.
[DscResource()]
class JsonValue {
    [DscProperty(Key)] [string] $Path
    [DscProperty(Key)] [string] $Key
    [DscProperty(Mandatory)] [string] $Value

    # The state as it is. Reports show where it differs from what was asked.
    [JsonValue] Get() {
        return [JsonValue] @{ Path = $this.Path; Key = $this.Key; Value = $this.Read()[$this.Key] }
    }

    # Whether all is as it should be. It must change nothing.
    [bool] Test() {
        $content = $this.Read()
        return $content.Contains($this.Key) -and [string]::Equals("$($content[$this.Key])", $this.Value)
    }

    [void] Set() {
        $content = $this.Read()
        $content[$this.Key] = $this.Value
        ConvertTo-Json $content -Depth 100 | Set-Content -LiteralPath $this.Path -ErrorAction Stop
    }

    hidden [Collections.IDictionary] Read() {
        if (-not (Test-Path -LiteralPath $this.Path)) { return @{} }
        $text = Get-Content -LiteralPath $this.Path -Raw -ErrorAction Stop
        return (ConvertFrom-Json "$text" -AsHashtable -DateKind String) ?? @{}
    }
}
