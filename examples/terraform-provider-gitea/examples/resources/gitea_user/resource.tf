resource "gitea_user" "example" {
  username   = "example-user"
  email      = "user@example.com"
  login_name = "example-login"
  password   = "Correct-Horse-7-Battery!"
  full_name  = "example-full-name"
  visibility = "limited"
}
