//! The Distributed Display Protocol, as WLED receives it.

use ddp_rs::protocol::{DataType, Header, ID, MAX_DATA_LENGTH, PacketType, PixelConfig, PixelFormat};
use std::error::Error;
use std::fmt;
use std::net::{ToSocketAddrs, UdpSocket};

const RGB_8_BITS: PixelConfig =
    PixelConfig { data_type: DataType::RGB, data_size: PixelFormat::Pixel8Bits, customer_defined: false };

#[derive(Clone)]
pub struct PanelAddress {
    pub host: String,
    pub port: u16,
}

impl PanelAddress {
    pub const USUAL_PORT: u16 = 4048;

    /// Only a connected socket hears that its packets are refused.
    pub(super) fn connect(&self) -> Result<UdpSocket, Box<dyn Error>> {
        let addresses = (self.host.as_str(), self.port).to_socket_addrs()?;
        let address = addresses.min_by_key(|address| address.is_ipv6()).ok_or("no such host")?;
        let socket = UdpSocket::bind(if address.is_ipv6() { "[::]:0" } else { "0.0.0.0:0" })?;
        socket.connect(address)?;
        Ok(socket)
    }
}

impl fmt::Display for PanelAddress {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let Self { host, port } = self;
        if host.contains(':') { write!(f, "[{host}]:{port}") } else { write!(f, "{host}:{port}") }
    }
}

/// Sends one picture, in as many packets as it takes.
pub fn send_frame(socket: &UdpSocket, bytes: &[u8]) -> std::io::Result<()> {
    for (index, data) in bytes.chunks(MAX_DATA_LENGTH).enumerate() {
        let offset = index * MAX_DATA_LENGTH;
        let is_last = offset + data.len() == bytes.len();
        let header = Header {
            packet_type: PacketType { push: is_last, ..PacketType::default() },
            // 0 says that the packets are not numbered. The numbers only go up to 15, so WLED's "skip out-of-sequence
            // packets" would drop parts of a picture that takes many packets.
            sequence_number: 0,
            pixel_config: RGB_8_BITS,
            id: ID::Default,
            offset: offset as u32,
            length: data.len() as u16,
            ..Header::default()
        };
        let header: [u8; 10] = header.into();
        socket.send(&[&header[..], data].concat())?;
    }
    Ok(())
}
