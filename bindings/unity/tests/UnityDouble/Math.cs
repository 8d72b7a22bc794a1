// The UnityEngine types that the package uses, with Unity's signatures and just enough behaviour.
using System;
using N = System.Numerics;

namespace UnityEngine
{
    public struct Vector2
    {
        public float x, y;
        public Vector2(float x, float y) => (this.x, this.y) = (x, y);
        public float magnitude => (float)Math.Sqrt(x * x + y * y);
        public static Vector2 operator -(Vector2 a, Vector2 b) => new Vector2(a.x - b.x, a.y - b.y);
        public static implicit operator Vector2(Vector3 v) => new Vector2(v.x, v.y);
    }

    public struct Vector3
    {
        public float x, y, z;
        public Vector3(float x, float y, float z) => (this.x, this.y, this.z) = (x, y, z);
        public static Vector3 zero => default;
        public static Vector3 one => new Vector3(1, 1, 1);
        public static Vector3 forward => new Vector3(0, 0, 1);
        public Vector3 normalized => sqrMagnitude > 1e-10f ? Of(N.Vector3.Normalize(Numeric)) : zero;
        public static implicit operator Vector3(Vector4 v) => new Vector3(v.x, v.y, v.z);
        public static Vector3 up => new Vector3(0, 1, 0);
        public float sqrMagnitude => x * x + y * y + z * z;
        public static Vector3 Cross(Vector3 lhs, Vector3 rhs) => Of(N.Vector3.Cross(lhs.Numeric, rhs.Numeric));
        public static Vector3 operator +(Vector3 a, Vector3 b) => Of(a.Numeric + b.Numeric);
        public static Vector3 operator -(Vector3 a, Vector3 b) => Of(a.Numeric - b.Numeric);
        public static Vector3 operator -(Vector3 a) => Of(-a.Numeric);
        public static Vector3 operator *(Vector3 a, float d) => Of(a.Numeric * d);
        public override string ToString() => Numeric.ToString();
        internal N.Vector3 Numeric => new N.Vector3(x, y, z);
        internal static Vector3 Of(N.Vector3 v) => new Vector3(v.X, v.Y, v.Z);
    }

    public struct Vector4
    {
        public float x, y, z, w;
        public Vector4(float x, float y, float z, float w) => (this.x, this.y, this.z, this.w) = (x, y, z, w);
    }

    public struct Color
    {
        public float r, g, b, a;
        public Color(float r, float g, float b) => (this.r, this.g, this.b, a) = (r, g, b, 1);
    }

    public struct Quaternion
    {
        internal N.Quaternion Numeric;
        public Quaternion(float x, float y, float z, float w) => Numeric = new N.Quaternion(x, y, z, w);
        public float x => Numeric.X;
        public float y => Numeric.Y;
        public float z => Numeric.Z;
        public float w => Numeric.W;
        public static Quaternion AngleAxis(float angle, Vector3 axis) => new Quaternion { Numeric = N.Quaternion.CreateFromAxisAngle(axis.normalized.Numeric, angle * (float)Math.PI / 180) };
        public static Quaternion identity => new Quaternion(0, 0, 0, 1);
        public static Quaternion Inverse(Quaternion rotation) => new Quaternion { Numeric = N.Quaternion.Inverse(rotation.Numeric) };
        public static Quaternion operator *(Quaternion lhs, Quaternion rhs) => new Quaternion { Numeric = lhs.Numeric * rhs.Numeric };
    }

    /// <summary>Its numbers are named by row, then column, and it multiplies column vectors.</summary>
    public struct Matrix4x4
    {
        public float m00, m10, m20, m30, m01, m11, m21, m31, m02, m12, m22, m32, m03, m13, m23, m33;

        public Matrix4x4(Vector4 a, Vector4 b, Vector4 c, Vector4 d) =>
            (m00, m10, m20, m30, m01, m11, m21, m31, m02, m12, m22, m32, m03, m13, m23, m33) = (a.x, a.y, a.z, a.w, b.x, b.y, b.z, b.w, c.x, c.y, c.z, c.w, d.x, d.y, d.z, d.w);

        public float this[int index]
        {
            get => (float)typeof(Matrix4x4).GetField($"m{index % 4}{index / 4}").GetValue(this);
            set
            {
                object boxed = this;
                typeof(Matrix4x4).GetField($"m{index % 4}{index / 4}").SetValue(boxed, value);
                this = (Matrix4x4)boxed;
            }
        }

        public static Matrix4x4 identity => Of(N.Matrix4x4.Identity);
        public float determinant => Numeric.GetDeterminant();
        public Matrix4x4 transpose => Of(N.Matrix4x4.Transpose(Numeric));
        public bool Equals(Matrix4x4 other) => Numeric == other.Numeric;
        public Vector3 MultiplyVector(Vector3 vector) => Vector3.Of(N.Vector3.TransformNormal(vector.Numeric, Numeric));
        public static Matrix4x4 Scale(Vector3 vector) => Of(N.Matrix4x4.CreateScale(vector.Numeric));
        public static Matrix4x4 Rotate(Quaternion q) => Of(N.Matrix4x4.CreateFromQuaternion(q.Numeric));
        public static Matrix4x4 TRS(Vector3 pos, Quaternion q, Vector3 s) => Translate(pos) * Rotate(q) * Scale(s);
        public static Matrix4x4 Translate(Vector3 vector) => Of(N.Matrix4x4.CreateTranslation(vector.Numeric));
        public static Matrix4x4 operator *(Matrix4x4 lhs, Matrix4x4 rhs) => Of(rhs.Numeric * lhs.Numeric);
        public Vector3 MultiplyPoint3x4(Vector3 point) => Vector3.Of(N.Vector3.Transform(point.Numeric, Numeric));
        public Matrix4x4 inverse => N.Matrix4x4.Invert(Numeric, out var inverted) ? Of(inverted) : default;
        internal N.Matrix4x4 Numeric => new N.Matrix4x4(m00, m10, m20, m30, m01, m11, m21, m31, m02, m12, m22, m32, m03, m13, m23, m33);

        internal static Matrix4x4 Of(N.Matrix4x4 m) => new Matrix4x4
        {
            m00 = m.M11, m10 = m.M12, m20 = m.M13, m30 = m.M14, m01 = m.M21, m11 = m.M22, m21 = m.M23, m31 = m.M24,
            m02 = m.M31, m12 = m.M32, m22 = m.M33, m32 = m.M34, m03 = m.M41, m13 = m.M42, m23 = m.M43, m33 = m.M44,
        };
    }

    public struct Plane
    {
        public Vector3 normal { get; set; }
        public float distance { get; set; }

        public Plane(Vector3 inNormal, Vector3 inPoint) : this()
        {
            normal = Vector3.Of(N.Vector3.Normalize(inNormal.Numeric));
            distance = -N.Vector3.Dot(normal.Numeric, inPoint.Numeric);
        }
    }

    public struct Ray
    {
        public Vector3 origin { get; set; }
        public Vector3 direction { get; set; }
        public Ray(Vector3 origin, Vector3 direction) => (this.origin, this.direction) = (origin, Vector3.Of(N.Vector3.Normalize(direction.Numeric)));
    }

    public struct Rect
    {
        public float x { get; set; }
        public float y { get; set; }
        public float width { get; set; }
        public float height { get; set; }
        public float yMax => y + height;
        public bool Contains(Vector2 point) => point.x >= x && point.x < x + width && point.y >= y && point.y < yMax;
    }

    public struct Bounds
    {
        internal N.Vector3 Low, High;
        public Vector3 center => Vector3.Of((Low + High) / 2);
        public Vector3 min => Vector3.Of(Low);
        public Vector3 size => Vector3.Of(High - Low);
        public float SqrDistance(Vector3 point) => N.Vector3.DistanceSquared(point.Numeric, N.Vector3.Clamp(point.Numeric, Low, High));
    }

    public struct LayerMask
    {
        private int bits;
        public static implicit operator int(LayerMask mask) => mask.bits;
        public static implicit operator LayerMask(int intVal) => new LayerMask { bits = intVal };
    }
}
