data "gitea_label" "example" {
  owner      = "example"
  repository = "example"
  id         = 1
}
