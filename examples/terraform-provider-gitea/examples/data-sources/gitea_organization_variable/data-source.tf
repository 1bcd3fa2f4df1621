data "gitea_organization_variable" "example" {
  organization = "example"
  name         = "example"
}
