data "gitea_issue" "example" {
  owner      = "example"
  repository = "example"
  number     = 1
}
