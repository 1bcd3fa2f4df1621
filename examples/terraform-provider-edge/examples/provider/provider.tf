terraform {
  required_providers {
    edge = { source = "example.com/plumb/edge" }
  }
}

# The service lives in the directory that EDGE_DIR names, or in .edge.
provider "edge" {}
