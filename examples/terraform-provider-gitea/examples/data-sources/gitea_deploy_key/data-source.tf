data "gitea_deploy_key" "example" {
  owner      = "example"
  repository = "example"
  id         = 1
}
