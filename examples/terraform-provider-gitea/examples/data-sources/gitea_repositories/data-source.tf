data "gitea_repositories" "example" {
  organization = "example"
}
