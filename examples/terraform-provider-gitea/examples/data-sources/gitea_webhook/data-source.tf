data "gitea_webhook" "example" {
  owner      = "example"
  repository = "example"
  id         = 1
}
