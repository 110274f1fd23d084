# A resource that does nothing, so that a benchmark measures what calls it.
[DscResource()]
class Item {
    [DscProperty(Key)] [string] $Key
    [DscProperty()] [string] $Value

    [Item] Get() { return $this }
    [bool] Test() { return $true }
    [void] Set() {}
}
