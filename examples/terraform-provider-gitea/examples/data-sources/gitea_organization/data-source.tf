data "gitea_organization" "example" {
  username = "example"
}
