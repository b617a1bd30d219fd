package actor

// DeletedName is stored in place of a deleted customer's names. It reads as "deleted customer"
// wherever it is shown as it stands, and pages and workbooks put it into the reader's language.
const DeletedName = "已注销客户"
