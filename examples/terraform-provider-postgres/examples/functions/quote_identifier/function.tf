output "query" {
  value = "SELECT * FROM ${provider::postgres::quote_identifier("Sales 2030")}.orders"
}
