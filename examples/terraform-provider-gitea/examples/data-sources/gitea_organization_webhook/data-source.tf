data "gitea_organization_webhook" "example" {
  organization = "example"
  id           = 1
}
