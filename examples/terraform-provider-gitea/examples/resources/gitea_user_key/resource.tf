resource "gitea_user_key" "example" {
  key   = "ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIKdWJ/TYtz66BMSki0n98Vyz0ctxd2McCk2uDNLMW+SA"
  title = "example-key"
}
