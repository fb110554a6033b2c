from google.protobuf import descriptor as _descriptor
from google.protobuf import message as _message
from typing import ClassVar as _ClassVar, Optional as _Optional

DESCRIPTOR: _descriptor.FileDescriptor

class PackRequest(_message.Message):
    __slots__ = ()
    def __init__(self) -> None: ...

class Parcel(_message.Message):
    __slots__ = ("name", "data", "needs_bus")
    NAME_FIELD_NUMBER: _ClassVar[int]
    DATA_FIELD_NUMBER: _ClassVar[int]
    NEEDS_BUS_FIELD_NUMBER: _ClassVar[int]
    name: str
    data: bytes
    needs_bus: bool
    def __init__(self, name: _Optional[str] = ..., data: _Optional[bytes] = ..., needs_bus: _Optional[bool] = ...) -> None: ...

class UnpackResponse(_message.Message):
    __slots__ = ()
    def __init__(self) -> None: ...
