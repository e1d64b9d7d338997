//! GNU Rocket's tracks, its editors' and players' files, and its messages. It opens no socket.

pub mod files;
pub mod protocol;
pub mod track;
