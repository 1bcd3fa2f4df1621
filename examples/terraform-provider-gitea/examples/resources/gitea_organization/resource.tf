resource "gitea_organization" "example" {
  username    = "example-organization"
  description = "example-description"
  email       = "organization@example.com"
  full_name   = "example-full-name"
}
