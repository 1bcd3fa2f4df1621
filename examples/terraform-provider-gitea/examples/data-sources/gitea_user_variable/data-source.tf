data "gitea_user_variable" "example" {
  name = "example"
}
