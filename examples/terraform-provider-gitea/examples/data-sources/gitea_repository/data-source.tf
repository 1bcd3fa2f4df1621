data "gitea_repository" "example" {
  owner = "example"
  name  = "example"
}
