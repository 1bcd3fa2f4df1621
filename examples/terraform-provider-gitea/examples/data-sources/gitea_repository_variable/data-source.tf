data "gitea_repository_variable" "example" {
  owner      = "example"
  repository = "example"
  name       = "example"
}
