package contract

// TerraformVersion is the release of Terraform that Plumb stands in for. It is what required_version
// is tested against, and what providers, states and JSON output are told.
const TerraformVersion = "1.15.5"
