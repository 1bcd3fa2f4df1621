data "gitea_team" "example" {
  id = 1
}
