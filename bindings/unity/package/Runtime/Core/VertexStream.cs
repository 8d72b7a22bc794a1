using System;
using System.Runtime.InteropServices;
using Meshblade.Interop;

namespace Meshblade.Core
{
    public enum Channel { Position, Normal, Tangent, Uv, Color, Custom, Joints, Weights, MorphPosition, MorphNormal, MorphTangent }

    /// <summary>How a number is stored. The values are those of Unity's <c>VertexAttributeFormat</c>.</summary>
    public enum Format { Float32, Float16, UNorm8, SNorm8, UNorm16, SNorm16, UInt8, SInt8, UInt16, SInt16, UInt32, SInt32 }

    /// <summary>One attribute of every vertex, in an array that is read or filled.</summary>
    public readonly unsafe struct VertexStream
    {
        private readonly Array array;
        private readonly MeshbladeStream native;
        private readonly int offset;

        private VertexStream(Array array, int offset, MeshbladeStream native) => (this.array, this.offset, this.native) = (array, offset, native);

        /// <summary>An array with an element of floats for each vertex, such as a <c>Vector3[]</c>.</summary>
        /// <param name="channel">What it holds.</param>
        /// <param name="array">The vertices.</param>
        /// <param name="index">Which UV set, colour set, custom channel or morph target.</param>
        public static VertexStream Of<T>(Channel channel, T[] array, int index = 0) where T : unmanaged =>
            Within(channel, array, Format.Float32, sizeof(T) / sizeof(float), 0, sizeof(T), index);

        /// <summary>Any layout: <paramref name="width"/> numbers for each vertex, with an offset and a stride in bytes.</summary>
        public static VertexStream Within<T>(Channel channel, T[] array, Format format, int width, int offset, int stride, int index = 0) where T : unmanaged
        {
            var length = (long)(array ?? throw new ArgumentNullException(nameof(array))).Length * sizeof(T) - offset;
            if (offset < 0 || stride < 0 || length < 0) throw new ArgumentOutOfRangeException(nameof(offset), "the offset or stride is outside the array");
            var native = new MeshbladeStream { attribute = (uint)channel, index = (uint)index, format = (uint)format, width = (uint)width };
            (native.stride, native.length) = ((nuint)stride, (nuint)length);
            return new VertexStream(array, offset, native);
        }

        /// <summary>Streams that stay where they are until this is disposed.</summary>
        internal readonly struct Pinned : IDisposable
        {
            public readonly MeshbladeStream* Streams;
            public readonly nuint Count;

            private GCHandle* Pins => (GCHandle*)(Streams + Count);

            public Pinned(ReadOnlySpan<VertexStream> streams)
            {
                Count = (nuint)streams.Length;
                Streams = (MeshbladeStream*)Marshal.AllocHGlobal(1 + streams.Length * (sizeof(MeshbladeStream) + sizeof(GCHandle)));
                for (var k = 0; k < streams.Length; k++)
                {
                    // Mono 6 cannot index a ReadOnlySpan from .NET Standard code.
                    var stream = MemoryMarshal.GetReference(streams.Slice(k));
                    (Pins[k], Streams[k]) = (GCHandle.Alloc(stream.array, GCHandleType.Pinned), stream.native);
                    Streams[k].data = (byte*)Pins[k].AddrOfPinnedObject() + stream.offset;
                }
            }

            public void Dispose()
            {
                for (nuint k = 0; k < Count; k++) Pins[k].Free();
                Marshal.FreeHGlobal((IntPtr)Streams);
            }
        }
    }
}
