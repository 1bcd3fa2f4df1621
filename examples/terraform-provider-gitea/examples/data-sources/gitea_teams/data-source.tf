data "gitea_teams" "example" {
  organization = "example"
}
