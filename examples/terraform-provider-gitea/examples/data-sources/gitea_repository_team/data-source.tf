data "gitea_repository_team" "example" {
  owner      = "example"
  repository = "example"
  team       = "example"
}
