data "gitea_milestone" "example" {
  owner      = "example"
  repository = "example"
  id         = 1
}
