data "gitea_user" "example" {
  username = "example"
}
