package main

// Collection is the model of edge_collection. The service returns the objects in an order of its
// own, and they may repeat, so they are neither a list nor a set: they are unordered.
type Collection struct {
	Object
	Objects []Item `json:"objects" tf:",unordered"`
}

// Item is one object of a Collection.
type Item struct {
	Field1 bool   `json:"field_1" tf:"field_1"`
	Field2 string `json:"field_2" tf:"field_2"`
}
