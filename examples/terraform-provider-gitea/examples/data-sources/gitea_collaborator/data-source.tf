data "gitea_collaborator" "example" {
  owner      = "example"
  repository = "example"
  username   = "example"
}
