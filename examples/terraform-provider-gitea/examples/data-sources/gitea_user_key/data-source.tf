data "gitea_user_key" "example" {
  id = 1
}
