// Package erased calls an author's functions through reflection.
//
// Go compiles generic code again for each struct type that it is used with, and all the methods of a generic
// type whether or not they are called. A provider has thousands of structs. So the generic functions of
// package plumb only let the compiler check the types, and pass the author's functions on as [Func].
package erased

import (
	"reflect"
	"slices"
)

// Func is a function whose signature the compiler has checked. The zero Func is nil.
type Func struct{ value reflect.Value }

// Of returns f, which is a function or nil.
func Of(f any) Func { return Func{reflect.ValueOf(f)} }

// Method returns the receiver's method of this name. It is nil if there is none.
func Method(receiver any, name string) Func {
	return Func{reflect.ValueOf(receiver).MethodByName(name)}
}

// IsNil reports whether there is no function to call.
func (f Func) IsNil() bool { return !f.value.IsValid() || f.value.IsNil() }

// Type returns the signature, even of a nil function.
func (f Func) Type() reflect.Type { return f.value.Type() }

// Call calls f. A nil argument stands for the zero value of its parameter.
func (f Func) Call(arguments ...any) []reflect.Value {
	in := make([]reflect.Value, len(arguments))
	for i, argument := range arguments {
		in[i] = reflect.ValueOf(argument)
		if argument == nil {
			in[i] = reflect.Zero(f.Type().In(i))
		}
	}
	return f.value.Call(in)
}

// Test calls a function that returns a bool.
func (f Func) Test(arguments ...any) bool { return f.Call(arguments...)[0].Bool() }

// Run calls a function that returns an error.
func (f Func) Run(arguments ...any) error { return Error(f.Call(arguments...)[0]) }

// Get calls a function that returns a value and an error.
func (f Func) Get(arguments ...any) (any, error) {
	results := f.Call(arguments...)
	return results[0].Interface(), Error(results[1])
}

// Error returns a value of type error.
func Error(v reflect.Value) error {
	err, _ := v.Interface().(error)
	return err
}

// Signature is the parameters and results of a method, without its receiver.
type Signature struct{ In, Out []reflect.Type }

// Matches reports whether a method of the type receiver has this signature.
func (s Signature) Matches(receiver reflect.Type, method reflect.Method) bool {
	in := slices.Collect(method.Type.Ins())
	if receiver.Kind() != reflect.Interface {
		in = in[1:]
	}
	return !method.Type.IsVariadic() && slices.Equal(in, s.In) && slices.Equal(slices.Collect(method.Type.Outs()), s.Out)
}

// Methods returns the names of the receiver's methods that have this signature.
func (s Signature) Methods(receiver reflect.Type) (names []string) {
	for method := range receiver.Methods() {
		if s.Matches(receiver, method) {
			names = append(names, method.Name)
		}
	}
	return names
}
