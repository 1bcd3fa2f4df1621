data "gitea_team_member" "example" {
  team_id  = 1
  username = "example"
}
