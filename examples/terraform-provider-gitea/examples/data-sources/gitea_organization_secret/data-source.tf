data "gitea_organization_secret" "example" {
  organization = "example"
  name         = "example"
}
