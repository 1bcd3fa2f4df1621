data "gitea_organization_label" "example" {
  organization = "example"
  id           = 1
}
