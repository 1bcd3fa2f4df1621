package main

import "github.com/plumb-tf/plumb"

type User struct {
	Database        string `tf:",replace"`
	Name            string `tf:",replace"`
	Password        string `tf:",optional,sensitive,noread"`
	PasswordWO      string `tf:",optional,writeonly"`
	PasswordVersion *int   `tf:",noread"` // raise it to send password_wo again
	Connections     *int   `tf:",optional,computed"`
}

func (u *User) Describe(s *plumb.Schema) {
	s.ImportBy(plumb.Attr(s, &u.Database), plumb.Attr(s, &u.Name))
	s.ExactlyOneOf(plumb.Attr(s, &u.Password), plumb.Attr(s, &u.PasswordWO))
	plumb.Attr(s, &u.PasswordVersion).Requires(plumb.Attr(s, &u.PasswordWO))
}

func (u User) String() string { return "user-" + u.Database + "-" + u.Name }

func serveUser(u *User) {
	u.Password, u.PasswordWO, u.PasswordVersion = "", "", nil
	if u.Connections == nil {
		u.Connections = new(10)
	}
}
