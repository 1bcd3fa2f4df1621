data "gitea_oauth2_application" "example" {
  id = 1
}
