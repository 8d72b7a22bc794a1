#nullable enable
using System;
using System.Numerics;
using System.Runtime.InteropServices;
using Meshblade.Interop;

namespace Meshblade.Core
{
    /// <summary>The kind of fault.</summary>
    public enum Status { Invalid = 1, NullPointer, StaleHandle, ShortBuffer, Internal, OutOfMemory }

    /// <summary>Input that the library refused, or a lack of memory. The message names the cause.</summary>
    public sealed class MeshbladeException : Exception
    {
        public Status Status { get; }

        internal MeshbladeException(Status status, string message) : base(message) => Status = status;
    }

    /// <summary>Owns something in the library. Using it after <c>Dispose</c> throws, and never crashes.</summary>
    public abstract class Handle : SafeHandle
    {
        // The library's handles have 64 bits on every platform, so they do not fit the base class's field.
        internal readonly ulong Id;

        private protected Handle(ulong id) : base(IntPtr.Zero, true)
        {
            Id = id;
            if (Native.meshblade_abi_version() < Native.MESHBLADE_ABI_VERSION)
                throw new MeshbladeException(Status.Invalid, "the native library is older than this C# code");
        }

        public override bool IsInvalid => Id == 0;

        protected override bool ReleaseHandle() => Native.meshblade_release(Id) == 0;

        private protected void Check(int status) => Call.Check(status, this);
    }

    internal static unsafe class Call
    {
        /// <summary>The owner is not finalised before the call has returned.</summary>
        public static void Check(int status, object? owner = null)
        {
            GC.KeepAlive(owner);
            if (status != 0)
                throw new MeshbladeException((Status)status, Marshal.PtrToStringUTF8((IntPtr)Native.meshblade_last_error()));
        }

        public static T Sized<T>() where T : unmanaged
        {
            T value = default;
            *(uint*)&value = (uint)sizeof(T);
            return value;
        }

        public static Vector3 Vector(double* from) => new Vector3((float)from[0], (float)from[1], (float)from[2]);

        public static void Put(Vector3 vector, double* to) => (to[0], to[1], to[2]) = (vector.X, vector.Y, vector.Z);

        /// <summary>The numbers of some vectors, one after another.</summary>
        public static double[] Numbers<T>(T[] vectors) where T : unmanaged
        {
            var numbers = new double[vectors.Length * (sizeof(T) / sizeof(float))];
            fixed (T* first = vectors)
                for (var k = 0; k < numbers.Length; k++) numbers[k] = ((float*)first)[k];
            return numbers;
        }

        public static Matrix4x4 Matrix(double* from)
        {
            Matrix4x4 matrix = default;
            for (var k = 0; k < 16; k++) ((float*)&matrix)[k] = (float)from[k];
            return matrix;
        }

        /// <summary>System.Numerics keeps the translation in the last row, which in memory is the library's last column.</summary>
        public static double* Put(Matrix4x4 matrix, double* to)
        {
            for (var k = 0; k < 16; k++) to[k] = ((float*)&matrix)[k];
            return to;
        }
    }
}
