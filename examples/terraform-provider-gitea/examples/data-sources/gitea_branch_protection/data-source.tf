data "gitea_branch_protection" "example" {
  owner      = "example"
  repository = "example"
  rule_name  = "example"
}
