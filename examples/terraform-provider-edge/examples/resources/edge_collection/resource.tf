resource "edge_collection" "flags" {
  objects = [
    { field_1 = false, field_2 = "beta" },
    { field_1 = true, field_2 = "stable" },
  ]
}
