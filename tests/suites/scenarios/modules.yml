# The modules that every scenario has on PSModulePath, by the paths of their files.
# They are kept as texts, since no linter can parse a Configuration block outside Windows.
Classic/Classic.psd1: "@{ ModuleVersion = '1.2.0' }"
Classic/DSCResources/CL_Site/CL_Site.psm1: ''
Classic/DSCResources/CL_Site/CL_Site.schema.mof: |
  class CL_Binding { [Required] UInt16 Port; [Write] String Address; };
  [FriendlyName("Site")] class CL_Site : OMI_BaseResource {
      [Key] String Name;
      [Write, ValueMap{"Present", "Absent"}, Values{"Present", "Absent"}] String Ensure;
      [Write] String Text;
      [Write] UInt16 Port;
      [Write] Boolean Enabled;
      [Write] String Aliases[];
      [Write, EmbeddedInstance("MSFT_Credential")] String Account;
      [Write, EmbeddedInstance("CL_Binding")] String Bindings[];
      [Write, EmbeddedInstance("MSFT_KeyValuePair")] String Headers[];
  };
Classic/DSCResources/CL_Note/CL_Note.schema.mof: |
  [FriendlyName("Note")] class CL_Note : OMI_BaseResource {
      [Key] String Path;
      [Required] String Text;
      [Write, EmbeddedInstance("MSFT_Credential")] String Author;
  };
Classic/DSCResources/CL_Note/CL_Note.psm1: |
  function Get-TargetResource([string] $Path) { @{ Path = $Path; Text = (Test-Path $Path) ? (Get-Content $Path -Raw) : $null } }
  function Test-TargetResource([string] $Path, [string] $Text, [pscredential] $Author) { (Get-TargetResource $Path).Text -ceq $Text }
  function Set-TargetResource([string] $Path, [string] $Text, [pscredential] $Author) {
      Set-Content $Path $Text -NoNewline
      if ($Author) { Set-Content "$Path.by" "$($Author.UserName):$($Author.GetNetworkCredential().Password)" }
  }
Rival/Rival.psd1: "@{ ModuleVersion = '1.0' }"
Rival/DSCResources/Site/Site.schema.mof: 'class Site : OMI_BaseResource { [Key] String Name; };'
Tasks/Tasks.psd1: "@{ ModuleVersion = '3.0' }"
Tasks/DSCResources/Sites/Sites.schema.psm1: |
  Write-Information 'Sites is loaded'
  function Get-Label([string] $Name) { "site_$Name" }
  configuration Sites {
      param([Parameter(Mandatory)] [hashtable[]] $Items, [int] $Port = 80)
      Import-DscResource -ModuleName Classic
      foreach ($item in $Items) {
          if (-not $item.ContainsKey('port')) { $item.Port = $Port }
          if ($item.Name -eq 'broken') { throw 'No such site.' }
          (Get-DscSplattedResource -ResourceName Site -ExecutionName (Get-Label $item.Name) -Properties $item -NoInvoke).Invoke($item)
      }
  }
Tasks/DSCResources/Farm/Farm.schema.psm1: |
  Configuration Farm {
      Import-DscResource -ModuleName Classic, Tasks
      Note first { Path = 'farm'; Text = "$($Node.NodeName) $($Node.Role) $InstanceName" }
      Sites inner { Items = @{ Name = 'farmed' }; DependsOn = '[Note]first' }
  }
Tasks/DSCResources/Stamp/Stamp.schema.psm1: |
  Configuration Stamp {
      param([string[]] $Layers)
      Import-DscResource -ModuleName Classic
      x Note "$(New-Guid)" @{ Path = 'stamp'; Text = "$((Get-Date).Ticks) $(Get-Random) $Layers" }
  }
Tasks/DSCResources/Login/Login.schema.psm1: |
  Configuration Login {
      param([pscredential] $Credential, [string] $Use, [string] $Token)
      Import-DscResource -ModuleName Classic
      $password = $Credential ? $Credential.GetNetworkCredential().Password : $Token
      if ($Use -eq 'made') { $Credential = [pscredential]::new('made', [Net.NetworkCredential]::new('', [guid]::NewGuid()).SecurePassword) }
      Site login {
          Name    = 'login'
          Account = $Credential
          Text    = switch ($Use) {
              parts { "$($Credential.UserName)|$($Credential.UserName.Split('\') -join '|')|$password" }
              quoted { $password.Replace("'", "''") }
              upper { $password.ToUpper() }
              encoded { [Convert]::ToBase64String([Text.Encoding]::UTF8.GetBytes($password)) }
          }
      }
  }
Tasks/DSCResources/Choosy/Choosy.schema.psm1: |
  Configuration Choosy {
      param([pscredential] $Credential, [string] $Use)
      if ($Credential.UserName -ne 'corp\ops') { Log other { Message = 'other' } }
  }
Tasks/DSCResources/Loop/Loop.schema.psm1: |
  Configuration Loop {
      Import-DscResource -ModuleName Tasks
      x Loop again @{}
  }
