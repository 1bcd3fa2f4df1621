data "gitea_repository_secret" "example" {
  owner      = "example"
  repository = "example"
  name       = "example"
}
