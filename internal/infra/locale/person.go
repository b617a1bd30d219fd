package locale

import "shangmen/internal/base/actor"

// Person is a name as it stands, unless it is what is stored for a deleted customer.
func (l Language) Person(name string) string {
	if name == actor.DeletedName {
		return l.Text("privacy.deleted_customer")
	}
	return name
}
