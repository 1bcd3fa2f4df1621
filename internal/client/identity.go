package client

import (
	ctyjson "github.com/zclconf/go-cty/cty/json"
	ctymsgpack "github.com/zclconf/go-cty/cty/msgpack"
)

const invalidIdentity = "Provider produced invalid identity"

func (i Identity) stored() bool { return len(i.JSON) > 0 && string(i.JSON) != "null" }

// encodeIdentity returns a ResourceIdentityData, which is absent where there is no identity.
func (x *exchange) encodeIdentity(identity Identity) fields {
	if identity.planned != nil {
		return fields{"identity_data": fields{"msgpack": identity.planned}}
	}
	current := x.schema.Identity(x.typeName)
	if current == nil || !identity.stored() {
		return nil
	}
	var data fields
	v, err := ctyjson.Unmarshal(identity.JSON, current.Type)
	if err == nil {
		data, err = encodeValue(v, current.Type)
	}
	if err != nil {
		x.errorf("Invalid resource identity", "The stored identity of this %s does not fit the provider's schema for it: %v. "+
			"A provider that changes an identity must raise its version.", x.typeName, err)
	}
	return fields{"identity_data": data}
}

// decodeIdentity reads a ResourceIdentityData, which may hold unknowns.
func (x *exchange) decodeIdentity(m message) Identity {
	if !m.has("identity_data") {
		return Identity{}
	}
	current := x.schema.Identity(x.typeName)
	if current == nil {
		x.errorf(invalidIdentity, "The provider returned an identity for %s, and declares no schema for one. %s", x.typeName, providersFault)
		return Identity{}
	}
	identity := Identity{Version: current.Version}
	v, err := decodeValue(m.child("identity_data"), current.Type)
	switch {
	case err != nil:
	case v.IsNull():
		return Identity{}
	case v.IsWhollyKnown():
		identity.JSON, err = ctyjson.Marshal(v, current.Type)
	default:
		identity.planned, err = ctymsgpack.Marshal(v, current.Type)
	}
	if err != nil {
		x.errorf(invalidIdentity, "The provider's identity for %s does not fit its schema: %v. %s", x.typeName, err, providersFault)
		return Identity{}
	}
	return identity
}

// knownIdentity reads an identity that is to be stored.
func (x *exchange) knownIdentity(m message) Identity {
	identity := x.decodeIdentity(m)
	if identity.planned != nil {
		x.errorf(invalidIdentity, "The provider's identity for %s holds unknown values, which only a plan may. %s", x.typeName, providersFault)
		return Identity{}
	}
	return identity
}

func (x *exchange) upgradeIdentity(identity Identity) Identity {
	switch current := x.schema.Identity(x.typeName); {
	case !identity.stored() || current == nil && identity.Version == 0:
		return Identity{}
	case current == nil:
		x.errorf("Resource instance managed by newer provider version",
			"The identity of this %s is stored at version %d, and the provider knows of no identity. Use the newer provider that wrote it.", x.typeName, identity.Version)
		return Identity{}
	case identity.Version == current.Version:
		return identity
	case identity.Version > current.Version:
		x.errorf("Resource instance managed by newer provider version",
			"The identity of this %s is stored at version %d, and the provider knows only version %d. Use the newer provider that wrote it.",
			x.typeName, identity.Version, current.Version)
		return Identity{}
	}
	response := x.call(upgradeIdentity, fields{"type_name": x.typeName, "version": identity.Version, "raw_identity": fields{"json": identity.JSON}})
	return x.knownIdentity(response.child("upgraded_identity"))
}
