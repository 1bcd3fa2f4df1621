resource "gitea_user_key" "example" {
  key   = "ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAID64VZVXB1INs1FDeb3tpnz64iiVqYE6NSUHEI+fn3+G"
  title = "example-key"
}
