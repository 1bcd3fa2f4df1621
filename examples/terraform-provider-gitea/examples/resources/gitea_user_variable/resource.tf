resource "gitea_user_variable" "example" {
  name        = "examplevariable"
  value       = "example-value"
  description = "example-description"
}
