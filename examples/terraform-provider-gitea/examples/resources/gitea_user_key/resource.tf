resource "gitea_user_key" "example" {
  key   = "ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIKdybBWUXL2ZjxEdyRR+lUStJ8KFcrkf18Jv5TpzGHM/"
  title = "example-key"
}
